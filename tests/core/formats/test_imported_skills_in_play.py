"""The skills of an imported Arianrhod character, run on the board."""

import json
from dataclasses import replace

import pytest

from masume.core.encounters.rewards import drop_table
from masume.core.formats.creatures.reading import read_creatures
from masume.core.game.token_actions import beaten_enemies
from masume.core.model.abilities import Ability
from masume.core.model.sheet import Health
from masume.core.play.between_turns import offers
from masume.core.play.damage_ruling import EXTRA, PART
from masume.core.play.hit_points import HURT
from masume.core.play.use_rulings import aim_warnings
from masume.core.rules.ability_text import describe_ability
from support.sheets import SKILLS, ytsheet
from support.table import die_shows, foe, hero, total_of
from support.two_d6_table import TwoD6Table

BITE = {"name": "Bite", "do": [{"attack": 5, "hit": [{"damage": "2D6+8", "type": "physical"}]}]}


@pytest.fixture
def table():
    (token,) = read_creatures(json.dumps(ytsheet(*SKILLS))).tokens
    enemy = foe(
        "b",
        (2, 1),
        abilities=(Ability.model_validate(BITE),),
        hp=40,
        stats={"evasion": 0, "magical-defence": 1},
    )
    return TwoD6Table(replace(token, id="a", at=(1, 1), health=Health(10, 38)), enemy, rules="arianrhod")


def test_a_spell_hits_with_its_own_dice_and_dazes(table):
    table.use("a", "火の粉", "b").throw(2345, 12).close()
    assert table.damage_dice == ["2D6+5"]
    table.deal(11)
    assert (table.hp("b"), table.held("b"), table.stat("a", "mp")) == (30, ["daze"], 21)


def test_a_healing_spell_heals_once_its_check_is_made(table):
    table.use("a", "癒やしの灯", "a")
    assert table.newest("check").rolls[0].ability == "magic"
    table.throw(2345).close().deal(12)
    assert table.hp("a") == 22


def test_a_shield_is_offered_when_damage_has_been_rolled(table):
    table.use("b", "Bite", "a").throw(55, 12).close().damage(total_of(16))
    assert ("a", "玻璃の帳") in table.offers


def table_with(*skills):
    """The imported hero `a` and its ally `c` stand beside the foes `b` and `d`, and act after them."""
    (token,) = read_creatures(json.dumps(ytsheet(*skills, armamentHandRRange="至近"))).tokens
    hero = replace(token, id="a", at=(1, 1))
    ally = replace(hero, id="c", name="c", at=(1, 2), abilities=(), action_value=1)
    foes = (
        replace(
            foe(name, at, abilities=(Ability.model_validate(BITE),), hp=90, stats={"evasion": 0}),
            action_value=7,
        )
        for name, at in (("b", (2, 1)), ("d", (2, 2)))
    )
    return TwoD6Table(hero, ally, *foes, rules="arianrhod")


def test_a_skill_that_is_used_with_an_attack_adds_to_its_damage():
    table = table_with(
        "渦|1|効果参照|自動成功|自身|―||シナリオ1回|武器攻撃と同時に使用。ダメージに+[CL×10]する。"
    )
    table.use("a", "樫の弓", "b").react("渦").throw(234, 12).close().deal(15)
    assert table.hp("b") == 90 - 35


def test_a_minor_skill_adds_an_ability_to_the_damage_of_its_main_process():
    table = table_with(
        "剛力|1|マイナー|自動成功|自身|―|5||白兵攻撃のダメージに+【筋力】する。メインプロセス終了まで持続。"
    )
    table.use("a", "剛力").use("a", "樫の弓", "b").throw(234, 12).close()
    assert table.damage(die_shows(1, 2)).apply().hp("b") == 90 - (3 + 9 + 5)
    (hurt,) = (each for each in table.map.log.values() if each.message.code == HURT.code)
    figures = [
        each.args.get("amount") or each.args.get("dice")
        for each in hurt.details
        if each.code in (PART.code, EXTRA.code)
    ]
    assert figures == [12, "+5"]


@pytest.mark.parametrize(("is_alone", "dice"), [(True, ["2D6+9"]), (False, ["2D6+9", "4"])])
def test_a_bonus_against_several_needs_several(is_alone, dice):
    table = table_with("薙ぎ|2|メジャー|命中判定|2体|至近|3||白兵攻撃。2体以上ならダメージに+[SL×2]。")
    targets = ["b"] if is_alone else ["b", "d"]
    table.use("a", "薙ぎ", *targets).throw(234, *(12 for _each in targets)).close()
    assert table.damage_dice == dice


def test_a_covering_skill_takes_an_allys_damage_and_is_not_offered_for_its_own():
    skill = "盾役|1|DR直前|自動成功|単体|至近|2|防御中1回|対象にカバーを行なう。行動済みでも可能。"
    table = table_with(skill).use("b", "Bite", "a").throw(55, 12).close()
    assert not table.offers
    table = table_with(skill).use("b", "Bite", "c").throw(55, 12).close().react("盾役").deal(17)
    assert (table.hp("a"), table.hp("c"), table.stat("a", "mp")) == (28, 38, 25)


def test_a_skill_against_physical_damage_takes_its_level_off():
    table = table_with("鉄|2|DR直後|自動成功|自身|―|3|防御中1回|物理ダメージを[SL×3]点軽減する。")
    table.use("b", "Bite", "a").throw(55, 12).close().damage(total_of(17)).react("鉄").apply()
    assert table.hp("a") == 38 - 4


def test_skills_against_damage_belong_to_the_one_who_covers_and_not_to_the_one_who_is_covered():
    iron = "鉄|2|DR直後|自動成功|自身|―|3|防御中1回|物理ダメージを[SL×3]点軽減する。"
    cover = "盾役|1|DR直前|自動成功|単体|至近|2|防御中1回|対象にカバーを行なう。行動済みでも可能。"
    hero, ally, *foes = table_with(iron, cover).map.tokens.values()
    table = TwoD6Table(hero, replace(ally, abilities=hero.abilities), *foes, rules="arianrhod")
    table.use("b", "Bite", "c").throw(55, 12).close().react("盾役").damage(total_of(17))
    assert list(table.offers) == [("a", "鉄")]
    table.react("鉄").apply()
    assert (table.hp("a"), table.hp("c")) == (38 - 4, 38)


def test_a_set_up_skill_rolls_an_action_value_that_orders_this_round_only():
    effect = "対象の【行動値】に+[(SL)D+6]する。ラウンド終了まで持続。"
    table = table_with(f"追い風|2|セットアップ|自動成功|単体|20m|3||{effect}").begin().use("a", "追い風", "c")
    first = table.map.fight.order[0]
    assert first.tokens == ("c",) and 9 <= first.initiative <= 19
    while table.map.fight.round == 1:
        table.next()
    assert (table.map.fight.order[-1].tokens, table.map.fight.order[-1].initiative) == (("c",), 1)


def test_an_enemy_that_is_only_down_can_be_cleared_away(table):
    table.use("a", "火の粉", "b").throw(2345, 12).close().deal(99)
    assert not table["b"].health.dead and beaten_enemies(table.referee) == [table["b"]]


def test_an_enemys_drops_are_known_to_the_rewards():
    enemy = {
        "ver": "1",
        "enemyName": "沼の主",
        "armorP": "5",
        "loot1Num": "6～9",
        "loot1Item": "泥の核（30G）",
    }
    (token,) = read_creatures(json.dumps(enemy)).tokens
    assert drop_table(token) == ["6～9 泥の核（30G）"]


def with_enemy(skills):
    """The imported enemy `b` and its ally `d` act after the hero `a`."""
    sheet = {"ver": "1", "enemyName": "頭", "hp": "40", "mp": "9", "armorP": "5", "initiative": "3"}
    (token,) = read_creatures(json.dumps(sheet | {"skills": skills})).tokens
    ally, party = replace(foe("d", (5, 5)), action_value=4), replace(hero(), action_value=5)
    return TwoD6Table(party, replace(token, id="b", at=(3, 3)), ally, rules="arianrhod")


@pytest.mark.parametrize(
    "wording",
    [
        "セットアップ。味方の行動値に+2。",
        "セットアッププロセス。20ｍ以内の単体。対象の【行動値】に＋[SL×2]する。この効果はラウンド終了まで持続する。",
    ],
)
def test_an_enemys_set_up_skill_is_offered_and_changes_the_order(wording):
    table = with_enemy(f"《暗視》1：暗闇の影響を受けない。\n《号令》1：{wording}").begin()
    (offer,) = offers(table.referee)
    assert [each.name for each in offer.abilities] == ["号令 1"]
    table.use("b", "号令 1", "d")
    assert [(slot.tokens[0], slot.initiative) for slot in table.map.fight.order] == [
        ("d", 6),
        ("a", 5),
        ("b", 3),
    ]
    assert not table.reminders


def test_an_enemys_skill_has_its_cost_and_its_limit_and_leaves_the_rest_to_the_gm():
    skill, _other = with_enemy("《咆哮》2：リアクション。コスト3。1シーンにSL回使用可能。吠える。\n《霧》")[
        "b"
    ].abilities
    assert (skill.trigger.at, skill.spend, skill.uses, skill.per) == ("declared", {"mp": 3}, 2, "scene")
    assert [step.remind for step in skill.do] == ["吠える。"]


def test_damage_against_several_is_worded_as_added():
    table = table_with(
        "薙ぎ|2|メジャー|命中|範囲（選択）|武器|4||武器攻撃を行なう。2体以上ならダメージに+[SL×2]する。"
    )
    (skill,) = (each for each in table["a"].abilities if each.name == "薙ぎ")
    assert "an extra 4 " in describe_ability(skill, table.referee.rules, table["a"]).text


def test_a_skill_for_the_whole_scene_names_no_number_and_no_reach():
    table = with_enemy("《号令》1：メジャー。場面（選択）。対象の【HP】を[2D]点回復する。")
    user, (skill,) = table["b"], table["b"].abilities
    text = describe_ability(skill, table.referee.rules, user).text
    assert "ny number of allies" in text and "reach" not in text
    assert aim_warnings(table.referee, user, skill, [table["d"]], None, None) == []


def test_an_enemys_skill_that_cannot_run_keeps_its_words_and_one_with_no_target_is_its_own():
    skills = "《鼓舞》1：セットアップ。味方が奮い立つ。\n《甲羅》1：DRの直後。ダメージを3点軽減。"
    rally, shell = with_enemy(skills)["b"].abilities
    assert [step.remind for step in rally.do] == ["味方が奮い立つ。"] and shell.trigger.to == "self"
