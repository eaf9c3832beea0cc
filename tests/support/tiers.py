"""Divides the tests into two tiers: `dev.py test` runs the first, and `dev.py sweeps` the second."""

import pytest

SWEEPS = (
    "test_a_building_is_furnished_lit_and_roofed_and_can_all_be_reached",
    "test_a_damaged_file_is_refused_or_gives_a_map_that_saves_and_opens_again",
    "test_a_damaged_query_is_refused_or_answered_in_json",
    "test_a_document_that_looks_only_at_changes_shows_what_a_fresh_look_does",
    "test_a_fight_played_in_the_window_replays_to_the_same_map",
    "test_a_fight_survives_the_removal_or_the_change_of_any_condition",
    "test_a_new_map_of_the_same_game_counts_diagonals_alike",
    "test_a_paint_that_comes_sooner_holds_nothing_that_was_just_hidden",
    "test_a_patched_or_scrolled_frame_equals_a_full_repaint",
    "test_a_printed_square_is_true_to_scale_and_sheets_overlap",
    "test_a_query_is_answered_before_the_next_is_sent",
    "test_a_real_pictures_grid_is_the_one_that_its_file_gives",
    "test_a_room_with_hairline_gaps_leaks_no_sight",
    "test_a_sample_opens_in_japanese",
    "test_a_secret_changes_no_picture_of_a_phone",
    "test_a_secret_changes_no_pixel_and_bends_no_range",
    "test_a_secret_changes_no_pixel_and_bends_no_route",
    "test_a_secret_changes_no_pixel_of_an_export",
    "test_a_secret_changes_no_pixel_of_the_real_window",
    "test_a_secret_changes_nothing_that_a_players_script_is_told",
    "test_a_secret_or_unseen_storey_changes_nothing_that_the_players_get",
    "test_a_shape_that_is_known_beyond_the_fog_is_black_there",
    "test_a_shipped_ability_is_used_and_undone",
    "test_a_stretched_prop_of_any_size_takes_a_bounded_number_of_marks",
    "test_a_tool_works_on_the_floor_that_is_shown_and_undo_shows_it",
    "test_a_uvtt_round_trip_keeps_every_answer_about_sight",
    "test_a_walker_can_reach_all_of_a_map_that_has_cover_water_and_height",
    "test_after_any_calls_of_at_every_earlier_referee_answers_as_a_fresh_one",
    "test_an_index_that_followed_edits_answers_as_a_new_one_does",
    "test_an_svg_of_lines_holds_no_pixels_and_looks_like_the_png",
    "test_buildings_and_ships_have_no_seams",
    "test_chunks_equal_the_whole",
    "test_chunks_of_a_landscape_equal_the_whole",
    "test_chunks_of_a_place_with_shapes_equal_the_whole",
    "test_each_entry_of_the_legend_has_a_swatch_of_its_own",
    "test_each_secret_would_show_if_the_board_were_given_the_gms_map",
    "test_edits_leave_the_same_art_as_drawing_afresh",
    "test_every_pixel_is_painted",
    "test_every_shipped_ability_is_worded_with_no_slot_or_key_left_raw",
    "test_every_shipped_monster_uses_each_ability_and_undoes_it",
    "test_every_step_and_effect_that_is_offered_is_sound_or_asks_for_a_field",
    "test_every_token_of_a_sample_can_be_played_from_a_seat",
    "test_faces_and_first_options_close_every_question_and_no_id_comes_back",
    "test_how_ground_runs_on_in_the_fog_changes_no_byte",
    "test_looking_only_at_what_changed_misses_nothing",
    "test_no_button_drops_off_the_toolbar_and_none_shifts_under_the_pointer",
    "test_no_frame_of_a_glide_or_of_unfinished_art_holds_a_secret",
    "test_no_frame_of_the_board_holds_what_the_gm_has_just_hidden",
    "test_no_label_of_these_dialogs_is_clipped",
    "test_no_scaling_smears_the_picture_out_from_behind_a_wall",
    "test_nor_under_the_other_kinds_of_fog",
    "test_our_picture_of_an_example_is_tileds",
    "test_plain_colours_are_near_the_average_of_the_art",
    "test_random_edits_of_floors",
    "test_random_play",
    "test_random_play_across_a_campaign",
    "test_random_play_on_floors",
    "test_range_and_routes_cost_what_the_reference_says",
    "test_retouched_art_equals_art_drawn_afresh",
    "test_the_card_of_each_heros_called_out_attack",
    "test_the_chance_to_hit_is_the_share_of_throws_that_hit",
    "test_the_form_gives_back_every_shape_of_shipped_ability_unchanged",
    "test_the_legend_pictures_a_maps_shapes_materials_and_props",
    "test_the_panel_of_a_light_in_each_colour",
    "test_the_parts_of_a_prop_stay_in_place_in_ink_and_from_afar",
    "test_the_search_opens_a_creature_on_its_map",
    "test_the_srds_monsters_read_the_same_from_broken_lines",
    "test_the_start_page_and_the_panel_of_each_tool",
    "test_the_variants_of_every_prop_differ",
    "test_the_view_is_fitted_after_a_glide_unless_that_would_leave_it",
    "test_these_commands_never_import_qt",
    "test_usage_is_explained_in_japanese",
    "test_values_differ_in_greyscale",
    "test_what_changes_the_damage_in_secret_changes_no_byte",
)
"""The parametrised tests that take long. The first case of each stays in the first tier."""

LONG_TESTS = (
    "test_a_board_that_follows_edits_answers_as_a_fresh_one",
    "test_a_damaged_creature_is_refused_or_can_be_kept",
    "test_a_damaged_file_is_refused_or_gives_a_map_that_works_and_can_be_saved",
    "test_a_damaged_monster_is_refused_or_can_be_kept",
    "test_a_file_that_is_double_clicked_on_macos_opens",
    "test_a_hex_that_asks_for_its_save_tells_only_what_to_roll",
    "test_a_kept_card_looks_like_a_new_one_from_its_first_frame",
    "test_a_pool_is_sent_only_to_its_own_seat",
    "test_a_save_that_the_unseen_creature_forces_is_asked_and_answered_during_its_turn",
    "test_a_secret_changes_no_byte_that_is_sent",
    "test_a_secret_changes_no_byte_under_the_other_rule_sets",
    "test_a_stored_patch_goes_both_ways",
    "test_a_view_agrees_with_the_reference",
    "test_a_viewport_is_bounded",
    "test_a_zoom_stretches_the_last_frame_until_the_wheel_rests_or_the_map_changes",
    "test_acting_during_an_unseen_turn_sends_the_bytes_of_a_game_without_that_creature",
    "test_an_opening_shows_the_floor_beneath_and_who_stands_there",
    "test_an_unseen_creature_that_is_last_in_the_round_changes_no_byte_of_the_next",
    "test_any_lines_in_any_order",
    "test_any_map_comes_back_as_it_last_was_and_as_it_was_opened",
    "test_every_format_has_a_preview_that_follows_the_view_and_fits_the_screen",
    "test_every_step_costs_what_the_reference_says",
    "test_it_takes_whatever_is_saved",
    "test_json_keeps_its_keys_and_codes_in_japanese",
    "test_mistyped_text_loads_with_problems_on_its_lines_and_can_be_edited",
    "test_newly_seen_ground_is_sent_before_tiles_that_it_only_touches_up",
    "test_no_clause_that_is_slipped_into_a_text_of_2024_goes_unnoticed",
    "test_no_clause_that_is_slipped_into_an_srd_text_goes_unnoticed",
    "test_no_text_of_a_users_is_read_as_markup",
    "test_odd_values_load",
    "test_phones_play_two_rounds_of_a_sample",
    "test_rules_worked_out_edit_by_edit_are_those_worked_out_at_once",
    "test_saving_and_opening_gives_back_the_same_map",
    "test_sight_and_light_after_a_change_equal_a_fresh_trace",
    "test_the_dialogs",
    "test_the_legend_follows_the_style",
    "test_the_recorded_turn_is_played_and_sends_every_kind_of_thing",
    "test_the_shipped_file_is_what_the_script_builds",
    "test_the_text_alone_runs_95_percent_of_attacks_and_85_of_saves_whole",
    "test_the_wording_of_a_reaction_sends_no_secret",
    "test_two_tokens_on_an_imported_picture_get_range_route_sight_and_cover_on_both_windows",
    "test_walking_on_secret_difficult_ground_tells_only_what_the_step_cost",
    "test_what_a_player_may_know_does_change_the_bytes",
    "test_what_a_turns_start_brings_comes_as_in_a_game_without_the_unseen_creature",
    "test_wrong_content_under_a_right_checksum_is_read_or_refused",
)
"""Even one case of these tests takes long, so they are all in the second tier."""

LONG_FILES = (
    "test_campaign_characters.py",
    "test_campaign_kills.py",
    "test_draw_map.py",
    "test_draw_paint.py",
    "test_draw_shapes.py",
    "test_faults.py",
    "test_floors_play.py",
    "test_house_editor.py",
    "test_invite.py",
    "test_invite_command.py",
    "test_journeys.py",
    "test_kills.py",
    "test_phones_fight.py",
    "test_play_fight.py",
    "test_random_use.py",
    "test_recovery.py",
    "test_sample_4e.py",
    "test_settings.py",
    "test_sixes_samples.py",
    "test_table_board_link.py",
)
"""These files of `tests/gui` take the window through whole jobs, and are all in the second tier."""

SWEPT_FILES = (
    "test_ability_editor.py",
    "test_board_camera.py",
    "test_board_control.py",
    "test_board_screens.py",
    "test_draw_props.py",
    "test_draw_select.py",
    "test_draw_walls.py",
    "test_export_dialog.py",
    "test_floors.py",
    "test_import.py",
    "test_map_dialogs.py",
    "test_play_abilities.py",
    "test_rule_set_cards.py",
    "test_saving_journeys.py",
    "test_tokens.py",
)
"""Each test of these files of `tests/gui` builds a window. The first of each file stays in the first tier."""

QUICK_BROWSER_FILE = "test_first_move.py"
"""The other files of `tests/browser` are in the second tier."""


def mark_sweeps(items):
    """Marks `sweep` the long tests, and all but the first case of each of `SWEEPS` and `SWEPT_FILES`."""
    seen = set()
    for item in items:
        test = item.path, item.originalname
        folder, file = item.path.parent.name, item.path.name
        is_long = (
            item.originalname in LONG_TESTS
            or (folder == "gui" and file in LONG_FILES)
            or (folder == "browser" and file != QUICK_BROWSER_FILE)
        )
        is_later_case = (item.originalname in SWEEPS and test in seen) or (
            folder == "gui" and file in SWEPT_FILES and item.path in seen
        )
        if is_long or is_later_case:
            item.add_marker(pytest.mark.sweep)
        else:
            seen |= {test, item.path}
