"""Characters from ゆとシート, CCFOLIA and Udonarium, with their formulas, palettes and skills."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from masume.core.editing.document import Document
from masume.core.editing.pictures import opened
from masume.core.errors import Refusal
from masume.core.formats.creatures.reading import open_creatures, read_creatures
from masume.core.formats.exporters.characters import for_ccfolia
from masume.core.formats.exporters.chat_palette import chat_palette
from masume.core.formats.importers.sheets.figures import SheetFigures, dice_sum
from masume.core.formats.loaded import ImportChoices
from masume.core.formats.opening import open_map
from masume.core.game.action import GM
from masume.core.game.game import Game
from masume.core.game.token_actions import ImportCharacters
from masume.core.i18n import in_language
from masume.core.model.grid import UNIT
from masume.core.model.map import Map
from masume.core.model.walls import Wall
from masume.core.rules.ability_text import describe_ability
from masume.core.rules.loading import load_ruleset
from masume.core.rules.referee import Referee
from support.imports import INPUTS, ccfolia, encoded, imported, told, zipped
from support.sheets import SKILLS, ytsheet

ABILITIES = ("strength", "dexterity", "agility", "intelligence", "perception", "spirit", "luck")


def creature(content, rules="dnd5e"):
    text = content if isinstance(content, str) else json.dumps(content)
    (found,) = read_creatures(text, load_ruleset(rules)).creatures
    return found


def data(token, name):
    return next(each.to_data() for each in token.abilities if each.name == name)


def udonarium_character(detail, palette=""):
    return (
        '<character><data name="character"><data name="common"><data name="name">楓</data></data>'
        f'<data name="detail">{detail}</data></data><chat-palette>{palette}</chat-palette></character>'
    )


def group(name, values):
    leaves = "".join(f'<data name="{label}">{value}</data>' for label, value in values.items())
    return f'<data name="{name}">{leaves}</data>'


@pytest.mark.parametrize("name", ["ytsheet-a.json", "ytsheet-raw.json"])
def test_a_ytsheet_brings_its_combat_figures_and_its_rule_set(name):
    map_ = open_map(INPUTS / name).map
    token = map_.tokens["t1"]
    wanted = {"accuracy": 4, "accuracy-dice": 3, "evasion": 4, "magical-defence": 4, "action-value": 6}
    assert wanted.items() <= token.all_stats.items() and (token.health.hp, token.stats["mp"]) == (38, 27)
    assert data(token, "Weapon attack")["do"][0]["hit"] == [{"damage": "2D6+9", "type": "physical"}]
    assert (map_.rules, token.side) == ("arianrhod", "party")
    assert open_map(INPUTS / name, ImportChoices(keeps_rules=True)).map.rules == "dnd5e"


def test_a_check_has_its_bonus_apart_from_its_ability():
    (found,) = open_creatures(INPUTS / "ytsheet-a.json").creatures
    assert [found.token.stats[key] for key in ABILITIES] == [5, 4, 3, 2, 3, 3, 2]
    (bonus,) = data(found.token, "Bonuses to checks")["effects"]
    assert (bonus["when"], bonus["plus"], found.not_understood) == (["dexterity"], 1, ())


def test_the_udonarium_form_works_out_its_formulas_and_knows_its_sheet():
    figures = {
        "器用": 5,
        "敏捷": 3,
        "命中": "{器用}+-1",
        "命中ダイス": 3,
        "回避": "{敏捷}+1",
        "回避ダイス": 2,
    }
    figures |= {"攻撃力": 9, "URL": "https://example.org/ytsheet/ar2e/?id=k3Fz9a"}
    found = creature(
        udonarium_character(group("戦闘", figures), "{命中}+{命中ダイス}D 命中判定\n4+3D 【筋力】判定")
    )
    wanted = {"accuracy": 4, "evasion": 4, "strength": 4, "strength-dice": 3}
    assert wanted.items() <= found.token.stats.items()
    assert found.source_id == creature(ytsheet()).source_id == "ytsheet:k3Fz9a"
    assert [each.name for each in found.token.abilities] == ["Weapon attack"]


def test_skills_run_as_far_as_their_wording_is_plain():
    found = creature(ytsheet(*SKILLS))
    token = found.token
    assert (token.name, data(token, "樫の弓")["target"]) == ("楓", {"range": 20})
    assert "一行目\n<b>二行目" in token.notes
    blow, sparks, light, veil, stance = (data(token, each.partition("|")[0]) for each in SKILLS[:5])
    assert (blow["action"], blow["spend"], blow["do"][0]["hit"][0]["damage"]) == ("major", {"mp": 4}, "4D6+9")
    assert sparks["target"] == {"range": 20, "shape": "engagement", "side": "enemy"}
    hit = [{"damage": "2D6+5", "type": "magical"}, {"apply": "daze", "when": ["damage>=1"]}]
    assert sparks["do"][0] == {"attack": 7, "dice": 1, "hit": hit}
    assert light["do"] == [
        {"check": "intelligence", "plus": 1, "dice": 2, "dc": 0, "pass": [{"heal": "3D6+6"}]}
    ]
    assert veil["trigger"] == {"at": "damage-rolled", "to": "ally", "within": 20}
    assert veil["do"] == [{"alter": "damage", "plus": "-3D6"}]
    assert (stance["uses"], stance["per"], stance["do"][0]["end"]) == (2, "scene", "main-process")
    assert found.not_understood[-2:] == ("樫の肌", "影渡り: タイミング：ムーブ。影から影へ移る。")


def test_a_passive_skill_is_not_counted_twice():
    token = creature(ytsheet(SKILLS[5])).token
    assert token.stats["physical-defence"] == 7 and "effects" not in data(token, "樫の肌")


@pytest.mark.parametrize(
    "effect",
    [
        "飛行している場合、対象の【HP】を［3D］点回復する。",
        "対象の【HP】を［3D＋【体力】］点回復する。",
        "ダメージに＋2する。",
    ],
)
def test_a_sentence_with_more_to_it_stays_a_reminder(effect):
    token = creature(ytsheet(f"技|1|メジャー|自動成功|単体|至近|2|―|{effect}")).token
    assert data(token, "技")["do"] == [{"remind": effect}]


@pytest.mark.parametrize(
    "effect",
    [
        "対象に武器攻撃を行なう。その攻撃のダメージロールに＋［（ＳＬ）Ｄ］する。",
        "武器攻撃を行う。ダメージに+[(SL)d]する。",
        "武器攻撃。ダメージ+SLd",
        "DR+[SL]D6",
    ],
)
def test_a_skills_level_counts_however_it_is_written(effect):
    token = creature(ytsheet(f"技|3|メジャー|命中|単体|武器|4|―|{effect}")).token
    assert data(token, "技")["do"] == [{"attack": "", "hit": [{"damage": "5D6+9", "type": "physical"}]}]


@pytest.mark.parametrize(
    ("effect", "damage"),
    [
        ("対象に[2D+10]の〈火〉属性の魔法ダメージを与える魔法攻撃を行なう。", "5D6+10"),
        ("魔法攻撃。ダメージは[2D+10](<火>属性の魔法ダメージ)", "5D6+10"),
        ("2d+SL×10の魔法ダメージ", "5D6+10"),
        ("対象に魔法攻撃を行なう。威力は月齢による。", ""),
    ],
)
def test_a_magic_attack_has_its_damage_with_the_passive_bonus_or_asks_for_it(effect, damage):
    might = "魔力の泉|3|パッシブ|―|自身|―|||魔法攻撃のダメージに+[(SL)d]する。"
    token = creature(ytsheet(f"術|1|メジャー|魔術判定|単体|20m|6|―|{effect}", might)).token
    assert data(token, "術")["do"][0]["hit"] == [{"damage": damage, "type": "magical"}]
    assert data(token, "樫の弓")["do"][0]["hit"][0]["damage"] == "2D6+9"


def test_a_reminder_has_its_formulas_worked_out():
    token = creature(ytsheet("技|3|マイナー|自動成功|自身|―|2|―|[SL×2]m跳び、[放心]をSL回防ぐ。")).token
    assert data(token, "技")["do"] == [{"remind": "SL3。6m跳び、[放心]をSL回防ぐ。"}]


def test_a_palette_rolls_the_dice_of_the_sheet():
    sweep = "薙ぎ|2|メジャー|命中判定|範囲（選択）|至近|3||白兵攻撃。2体以上ならダメージに+[SL×2]。"
    token = replace(creature(ytsheet(sweep, battleDiceEva="4", rollIntDice="3")).token, id="a")
    lines = chat_palette(replace(Map.blank(2, 2), rules="arianrhod"), token)
    assert {"3D6+4>=? 樫の弓", "4D6+4>=? Evasion check", "3D6+6>=? Intelligence check"} <= set(lines)
    assert [line.split()[0] for line in lines if "薙ぎ damage" in line] == ["2D6+9", "2D6+9+4"]
    assert {"3D6+5>=? Find a trap", "2D6+3>=? Sense danger"} <= set(lines)


@pytest.mark.parametrize(("check", "is_counted"), [("命中", True), ("魔術", True), ("回避", False)])
def test_passive_dice_that_the_sheet_has_counted_are_not_left_to_the_gm(check, is_counted):
    found = creature(ytsheet(f"熟練|1|パッシブ|―|自身|―|||{check}判定に＋1Dする。"))
    assert data(found.token, "熟練")["text"].endswith("加算済み。") == is_counted
    assert ("熟練" not in found.not_understood) == is_counted


def test_characters_that_are_imported_together_land_on_one_side_of_a_wall():
    map_ = Map.blank(8, 8)
    map_ = map_.put(Wall(id="w", points=((4 * UNIT, 0), (4 * UNIT, 8 * UNIT))))
    game = Game(Document(map_))
    game.submit(GM, ImportCharacters(sheets=(creature(ytsheet()).token,) * 6, at=(3, 3)))
    places = {token.at for token in game.document.settled.tokens.values()}
    assert len(places) == 6 and (3, 3) in places and max(x for x, _y in places) == 3


def test_each_of_two_weapons_has_its_own_figures():
    hands = {
        "armamentHandLName": "短剣",
        "armamentHandLAtk": "3",
        "battleTotalAtkR": "6",
        "battleTotalAtkL": "3",
    }
    token = creature(ytsheet(**hands, battleTotalAccL="5")).token
    assert data(token, "樫の弓")["do"][0]["hit"][0]["damage"] == "2D6+6"
    assert data(token, "短剣")["do"] == [{"attack": 5, "hit": [{"damage": "2D6+3", "type": "physical"}]}]


def test_an_enemy_has_its_attacks_and_its_skills_as_reminders():
    attack = {"Name": "牙", "Acc": "5", "AccDice": "3", "Dmg": "8", "DmgDice": "2", "DmgType": "貫通"}
    enemy = {
        "ver": "1",
        "enemyName": "沼の主",
        "hp": "40",
        "armorP": "5",
        "skills": "《泥》2：重い。&lt;br&gt;《霧》",
    }
    token = creature(enemy | {f"attack1{key}": value for key, value in attack.items()}).token
    assert (token.side, token.health.max_hp, token.stats["physical-defence"]) == ("enemy", 40, 5)
    assert data(token, "牙")["do"] == [
        {"attack": 5, "dice": 1, "hit": [{"damage": "2D6+8", "type": "penetrating"}]}
    ]
    assert data(token, "泥 2")["text"] == "重い。" and data(token, "霧")


def test_a_faulty_entry_is_named_and_the_rest_come_in():
    found = read_creatures(json.dumps([ytsheet(game="sw2"), ytsheet(), 3]))
    assert (
        len(found.creatures) == 1
        and "Creature 1 (楓): It is a ゆとシート of another game" in found.refused[0]
    )
    found = read_creatures(json.dumps([ccfolia(status=3), ccfolia()]))
    assert len(found.creatures) == 1 and "(アル): data.status must be a list" in found.refused[0]


def test_a_japanese_5e_sheet_can_fight():
    (found,) = open_creatures(INPUTS / "jp5e-sheet-a.xml").creatures
    token = found.token
    assert (token.size, token.speed_ft.walk, token.stats["dex"], token.stats["ac"]) == ("small", 25, 5, 15)
    assert data(token, "小剣")["do"] == [{"attack": 5, "hit": [{"damage": "1d6+3", "type": "piercing"}]}]
    assert not found.not_understood and not token.notes


def test_a_japanese_5e_sheet_has_its_slots_its_spells_and_its_ranges():
    figures = {"【敏捷力】": 16, "【判断力】": 10, "〈隠密〉": "+6", "習熟ボーナス": 3, "呪文セーブ": 15}
    spells = group(
        "lv1呪文", {"lv1": 4, "マジックミサイル": "", "サンダーウェーブ（領）": "", "蜜の守り": ""}
    )
    palette = (
        "⚔️ ===攻撃===\nAT+6 弩の攻撃ロール\nD8+3 [刺突] 弩のダメージ (80/320)\nAT+6 ダガーの攻撃ロール\n"
        "D4+3 [刺突] ダガーのダメージ (20/60)\nAR{〈隠密〉} ▼〈隠密〉 【敏】技能判定\nマジックミサイル"
    )
    found = creature(udonarium_character(group("能力値", figures) + spells, palette))
    token = found.token
    assert {"stealth": 6, "max-slot-1": 4, "spell-dc": 15, "spell-modifier": 4}.items() <= token.stats.items()
    assert [each.name for each in token.abilities] == [
        "弩",
        "ダガー",
        "Magic Missile",
        "Thunderwave",
        "蜜の守り",
    ]
    assert data(token, "弩")["target"] == {"range": 80, "long_range": 320}
    assert data(token, "ダガー")["target"]["reach"] == 5 and data(token, "蜜の守り")["spend"] == {"slot": 1}
    assert (found.not_understood, token.notes) == (("蜜の守り",), "")


def test_a_palette_becomes_rolls_and_what_is_no_roll_stays():
    params = [
        {"label": "器用", "value": "４"},
        {"label": "命中", "value": "{器用}-1"},
        {"label": "謎", "value": "{謎}"},
    ]
    palette = (
        "2D6+{命中} 槍\n(1+2)D6+{器用} 槍のダメージ\n3D+1 釣り\n2d6+2 回復\n2D6+{無い} 運\n:MP-3\nよろしく"
    )
    found = creature(ccfolia(params=params, commands=palette), "arianrhod")
    token = found.token
    assert token.stats["accuracy"] == 3
    assert data(token, "槍")["do"] == [{"attack": 3, "hit": [{"damage": "3D6+4"}]}]
    assert (data(token, "釣り")["do"], token.stats["〈釣り〉"]) == ([{"check": "〈釣り〉", "dice": 1}], 1)
    assert data(token, "回復")["do"] == [{"heal": "2D6+2"}]
    assert found.not_understood == ("謎: {謎}", "2D6+{無い} 運", ":MP-3")
    assert token.notes.endswith("2D6+{無い} 運\n:MP-3\nよろしく")


def test_a_character_in_a_fence_of_markdown_is_the_same_one():
    assert creature(f"```json\n{json.dumps(ccfolia())}\n```\n") == creature(ccfolia())


def test_a_secret_character_does_not_join_the_party():
    clip = json.loads((INPUTS / "ytsheet-a.json").read_text("utf-8"))
    clip["data"]["secret"] = True
    assert creature(clip).token.side == "neutral"


def test_formulas_that_multiply_without_end_come_to_nothing():
    figures = SheetFigures([(f"a{n}", f"{{a{n + 1}}}+" * 20 + "1") for n in range(15)] + [("a15", "1")])
    assert (figures.number("a14"), figures.number("a0")) == (21, None)
    assert [dice_sum(text) for text in ("2(3)D", "1 2", "2D6*2", "1/0D", "")] == [None] * 5


def test_a_ytsheet_without_a_name_is_refused_for_that():
    with pytest.raises(Refusal, match="It has no name"):
        creature({"battleTotalAcc": "4"})


def test_a_sheet_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="more than 2000 lines"):
        creature(ccfolia(commands="2d6\n" * 2001))


def test_a_ccfolia_room_has_its_boards_size():
    map_ = open_map(INPUTS / "ccfolia-room.zip").map
    assert (map_.width, map_.height) == (40, 30)


def test_a_ccfolia_room_has_its_picture_its_panels_its_scenes_and_its_characters(tmp_path):
    def panel(x, **fields):
        return {"x": x, "y": -4, "width": 2, "height": 2, "imageUrl": "red.png", **fields}

    entities = {
        "room": {"fieldWidth": 12, "fieldHeight": 8, "gridSize": 2, "foregroundUrl": "blue.png"},
        "items": {"a": panel(-6, memo="罠"), "b": panel(0, visible=False), "c": panel(2, closed=True)},
        "characters": {
            "a": ccfolia(x=48, y=0, width=2, iconUrl="red.png")["data"],
            "b": {"name": "乙", "x": []},
        },
        "scenes": {"s": {"name": "夜", "fieldWidth": 20}},
    }
    pictures = {f"{name}.png": encoded(Image.new("RGB", (12, 8), name)) for name in ("red", "blue")}
    content = zipped({"__data.json": json.dumps({"entities": entities}), **pictures})
    loaded = imported(tmp_path, content)
    map_ = loaded.map
    (token,) = map_.tokens.values()
    assert (map_.width, map_.height, token.at, token.health.hp, bool(token.picture)) == (
        6,
        4,
        (4, 2),
        12,
        True,
    )
    with opened(map_.pictures[map_.background.picture].data) as image:
        colours = [image.convert("RGB").getpixel((x * 24, 24)) for x in (1, 7, 9)]
    assert [max(range(3), key=colour.__getitem__) for colour in colours] == [0, 2, 2]
    assert [(note.at, note.text) for note in map_.features.values()] == [((0, 0), "罠")]
    assert told(loaded, "乙: x must be a number") and told(loaded, "face down were left out: 2")
    assert imported(tmp_path, content, part=2).map.width == 10


@pytest.mark.parametrize(("movement", "metres"), [(10, 10), (None, 11)])
def test_a_sheets_movement_comes_before_its_action_value(movement, metres):
    map_ = open_map(INPUTS / "ytsheet-a.json").map
    token = map_.tokens["t1"]
    assert token.stats["movement"] == 10
    referee = Referee(map_)
    points = referee.status(token.with_stats({"movement": movement})).points
    assert referee.rules.whole_move(points) * referee.rules.per_square == pytest.approx(metres)


def test_dice_and_movement_go_to_ccfolia_by_name_and_come_back():
    map_ = open_map(INPUTS / "ytsheet-a.json").map
    with in_language("ja"):
        text = for_ccfolia(map_, map_.tokens["t1"], for_players=False)
    params = {each["label"]: each["value"] for each in json.loads(text)["data"]["params"]}
    assert (params["命中ダイス"], params["移動力"]) == ("3", "10")
    assert not [label for label in params if label.isascii()]
    found = creature(text, "arianrhod")
    assert (found.token.stats["accuracy-dice"], found.token.stats["movement"]) == (3, 10)


def test_a_bonus_to_melee_is_told_in_the_words_of_arianrhod():
    skill = "剛力|1|マイナー|自動成功|自身|―|5||白兵攻撃のダメージに+5する。メインプロセス終了まで持続。"
    (ability,) = (each for each in creature(ytsheet(skill)).token.abilities if each.name == "剛力")
    with in_language("ja"):
        assert "白兵のみ" in str(describe_ability(ability, load_ruleset("arianrhod")))
