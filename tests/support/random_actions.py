"""Makes up actions at random. There is a generator for every type of action."""

from dataclasses import replace
from operator import attrgetter

from masume.core.editing.drawing import clips
from masume.core.game import (
    area_actions,
    attack_actions,
    condition_actions,
    dice_actions,
    door_actions,
    encounter_actions,
    health_actions,
    ink_actions,
    journeys,
    map_actions,
    move_actions,
    open_questions,
    question_actions,
    sheet_actions,
    sight_actions,
    table_actions,
    token_actions,
    turn_actions,
    use_actions,
)
from masume.core.game.action import Redo, ReopenUse, Undo
from masume.core.model.features import Background, Feature, Light, Link
from masume.core.model.fight import AUTOMATIONS, SHAPES, Area
from masume.core.model.floors import as_floor, floor_alone, floor_numbers, floor_view
from masume.core.model.grid import Rect, to_point
from masume.core.model.map import DIAGONALS, FOG_MODES, in_order
from masume.core.model.questions import (
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    SaveQuestion,
    UseQuestion,
)
from masume.core.model.sheet import END_KINDS, Belonging, Condition, Damage, End, Health, Skill
from masume.core.model.tokens import ACTION_VALUE, Glow, Speeds
from masume.core.play.abilities import abilities_of, common_abilities, use_name
from masume.core.play.action_option import ForQuestion, ForTable, ForToken, TowardTarget
from masume.core.play.moves import possible_mounts
from masume.core.play.options import options_in
from masume.core.play.use_card import use_card
from masume.core.play.use_rulings import abilities_against
from masume.core.rules.built_in_creatures import english_names
from masume.core.rules.likenesses import likenesses
from masume.core.rules.loading import load_ruleset
from support import abilities as examples
from support.pictures import picture
from support.sketch import sketch, wall
from support.table import BOW, SWORD, Table, creature, foe, hero, middle_of

ROWS = "......88 ..S...88 ....v... .~...... ........"
_ONGOING = (Damage("1d4", "fire"), Damage("5", "poison"))
_ROLLS = ({}, {}, {"total": 14}, {"faces": (1,)}, {"faces": (20,)}, {"faces": (3, 4)})
_VERDICTS = ({"verdict": True}, {"verdict": False})
_TIMINGS = ("minor", "reaction", "set-up", "passive")
_SIDES = ("party", "enemy", "neutral")
_BLANKS = {"abilities": (), "items": (), "stats": {}, "health": Health()}


def starting_items(rules, rng):
    """Returns tokens, a door, a trap and a light. Two have every stat, and abilities of every kind."""
    layout, checks = rules.sheet, list(rules.abilities)

    def skill(number, timing):
        ability, text = rng.choice(["", *checks]), rng.choice(["", "One ally regains 2D6 HP."])
        return Skill(f"Knack {number}", timing, ability, cost=number % 3, text=text)

    def sheet():
        numbers = {key: rng.randint(1, 12) for key in (*rules.stats, *checks)}
        items = (Belonging(f"Thing {n}", 2, 10, 1, (tag,)) for n, tag in enumerate(layout.item_tags))
        own = [] if rules.based_on == "dnd5e" else list(likenesses(rules))
        return {
            "action_value": numbers.pop(ACTION_VALUE, 0),
            "stats": {**examples.SLOTS, **numbers},
            "abilities": (*rng.sample(own, min(len(own), 6)), *examples.EVERY_KIND),
            "attacks": (SWORD, BOW),
            "skills": tuple(skill(number, timing) for number, timing in enumerate(_TIMINGS)),
            "items": tuple(items),
        }

    return (
        hero("a", (0, 0), hp=19, **sheet()),
        hero("b", (1, 0)),
        foe("c", (1, 1), hp=16, group="g", **sheet()),
        foe("d", (2, 2), hp=30, size="large", group="g", hidden=True),
        creature("e", (4, 2), hp=5, mode="fly", speed_ft=Speeds(fly=30), elevation=6),
        wall("w", (3, 0), (3, 1), kind="door"),
        Feature("f1", "prop", (5, 4), prop="trap", secret=True),
        Light("l1", (2.5, 3.5), 1, 2),
    )


def with_floors(map_):
    """Adds a gallery with a door, a trap and a lamp, and a cellar. Stairs and a ladder lead to them."""
    gallery = sketch("....vvvv", "....vvvv", "..vvvvvv", "..vv...v", "........").put(
        Feature("f1", "prop", (0, 3), prop="trap", secret=True),
        Feature("f2", "prop", (0, 1), prop="stairs-down", size=(1, 2), link=Link(floor=0)),
        wall("w", (2, 0), (2, 1), kind="door"),
        wall("rail", (4, 0), (4, 2), (2, 2), kind="low"),
        Light("l1", (3.5, 1.5), 2, 4),
    )
    cellar = sketch(*["......##"] * 5).put(Feature("f1", "prop", (2, 0), prop="ladder", link=Link(floor=0)))
    floors = (as_floor(gallery, "gallery", "Gallery", 4), as_floor(cellar, "cellar", "", -4))
    upstairs = (
        replace(map_.tokens["c"], at=(3, 1), floor=1),
        replace(map_.tokens["e"], floor=1, elevation=2),
    )
    return replace(map_, floors=floors).put(*upstairs)


def small_fight(rules, rng):
    """Returns a small map with floors, on which every type of action that the rule set has can be played."""
    items = starting_items(load_ruleset(rules), rng)
    return with_floors(Table(*items, rows=ROWS, rules=rules, fog="sight", style="symbols").map)


def with_background(map_, ground=None):
    ground = ground or picture("green", (160, 100))
    return replace(map_.put(ground), background=Background(ground.id, (0, 0), (map_.width, map_.height)))


def is_small(map_):
    """Says whether a map is about the size of `ROWS`, which the generators' squares and frames fit."""
    return map_.width < 10


class NothingToPickError(Exception):
    """The map has nothing that an action of this type could be about."""


class Picker:
    """A picker draws the parts of one action. They mostly fit the map, so that most actions are accepted."""

    def __init__(self, referee, rng):
        self.referee, self.map, self.rules, self.rng = referee, referee.map, referee.rules, rng
        self.token, self.other = (
            self.one_of(in_order(self.map.tokens)),
            self.one_of(in_order(self.map.tokens)),
        )
        self.id, self.other_id = self.token.id, self.other.id
        self.square = (rng.randrange(7), rng.randrange(4))
        if not is_small(self.map):
            self.square = (self.token.at[0] + self.square[0] - 3, self.token.at[1] + self.square[1] - 2)
        self.floor = rng.choice(floor_numbers(self.map)) if self.map.floors else 0
        self.ground = floor_view(self.map, self.floor)

    def one_of(self, values):
        values = list(values)
        if not values:
            raise NothingToPickError
        return self.rng.choice(values)

    def flag(self, chance=0.5):
        return self.rng.random() < chance

    def number(self, low=0, high=6):
        return self.rng.randint(low, high)

    def step(self):
        return self.number(-1, 1), self.number(-1, 1)

    def roll(self):
        return self.one_of(_ROLLS)

    def roll_or_verdict(self):
        return self.one_of(_ROLLS + _VERDICTS)

    def token_where(self, test):
        return self.one_of(token.id for token in in_order(self.map.tokens) if test(token))

    def dispensable(self):
        """Returns the id of a token that may leave the map. Two always stay."""
        return self.token_where(lambda token: token.id not in ("a", "b"))

    def slot(self):
        return self.one_of(self.map.fight.order if self.map.fight else ()).id

    def door(self):
        return middle_of(self.one_of(each for each in in_order(self.ground.walls) if each.opens))

    def light(self):
        return self.one_of(in_order(self.ground.lights)).id

    def portrait(self):
        return picture((self.number(0, 255), 0, 0))

    def end(self):
        ability, dc = self.one_of(["", *self.rules.abilities]), self.one_of([None, 10])
        return End(self.one_of(END_KINDS), self.one_of([None, self.other_id]), ability=ability, dc=dc)

    def condition(self):
        name = self.one_of([*self.rules.conditions, "Burning"])
        rule = self.rules.conditions.get(name)
        level = self.number(1, rule.levels) if rule else 1
        source = self.one_of([None, self.other_id, self.other_id])
        return Condition(name, source, level, self.end(), self.one_of([None, None, *_ONGOING]))

    def held_condition(self):
        """Returns the fields that name a condition which some token has."""
        return self.one_of(
            {"token": token.id, "name": condition.name, "source": condition.source}
            for token in in_order(self.map.tokens)
            for condition in token.conditions
        )

    def area(self):
        return Area(
            "",
            self.one_of(SHAPES),
            to_point(self.square),
            2,
            45,
            source=self.one_of([None, self.id]),
            floor=self.floor,
        )

    def lasting_area(self):
        return self.one_of(in_order(self.map.areas))

    def asked(self, question_type):
        return self.one_of(each for each in in_order(self.map.questions) if isinstance(each, question_type))

    def question(self, question_type):
        """Returns the id of an open question. Now and then it is of another type, or closed."""
        fitting = self.asked(question_type).id
        return self.one_of(["q1", self.asked(Question).id]) if self.flag(0.1) else fitting

    def check_roll(self, fits=lambda roll: not roll.made):
        """Returns the fields that name a roll of the newest check. Now and then it does not fit."""
        checks = [each for each in in_order(self.map.questions) if isinstance(each, CheckQuestion)]
        check = self.one_of(checks[-1:])
        places = (place for place, roll in enumerate(check.rolls) if fits(roll) or self.flag(0.1))
        return {"question": check.id, "roll": self.one_of(places)}

    def card(self):
        """Returns the card of the newest open use."""
        uses = [each for each in in_order(self.map.questions) if isinstance(each, UseQuestion)]
        return use_card(self.referee, self.one_of(uses[-1:]))

    def area_target(self):
        question = self.asked(AreaQuestion)
        return {"question": question.id, "token": self.one_of(question.targets).token}

    def selection(self):
        """Returns a rectangle that holds neither of the two tokens that always stay."""
        area = Rect(*self.square, 2, 2)
        if any(
            area.overlaps(token.footprint) for token in self.map.tokens.values() if token.id in ("a", "b")
        ):
            raise NothingToPickError
        return tuple(area)


def _option(pick):
    """Makes each group as likely as a lone option, so that a long list of checks crowds out nothing."""
    scopes = [ForToken(pick.token), ForTable(), *map(ForQuestion, in_order(pick.map.questions)[-2:])]
    if pick.other is not pick.token:
        scopes.append(TowardTarget(pick.token, pick.other))
    groups = {}
    for scope in scopes:
        for option in options_in(pick.referee, scope):
            groups.setdefault(option.group or option.label, []).append((scope, option))
    return dict(attack_actions.TakeOption.of(*pick.one_of(pick.one_of(groups.values()))))


def _ability(pick):
    user = pick.map.tokens[pick.token_where(lambda token: token.abilities)] if pick.flag(0.7) else pick.token
    known = [*abilities_of(pick.referee, user), *common_abilities(pick.referee)[:2]]
    offered = abilities_against(pick.referee, user, pick.other)
    ability = pick.one_of(offered if pick.flag(0.4) else known or offered)
    return {
        "token": user.id,
        "ability": use_name(ability),
        "targets": (pick.other_id, *([pick.id] if pick.flag(0.2) else [])),
        "at": pick.square if pick.flag() else None,
        "level": 4 if pick.flag(0.1) else None,
        "via": (pick.square,) if pick.flag(0.1) else (),
        "by_hand": pick.flag(0.4),
        "tags": ability.tags,
    }


def _on_card(fields=lambda pick, card: {}):
    """Returns the generator of an action on the newest use, given one of its other fields."""

    def generate(pick):
        card = pick.card()
        return {"question": card.question.id, **fields(pick, card)}

    return generate


def _use_roll(pick, card):
    return {"roll": pick.one_of([*card.rolls, *card.amounts]).key, **pick.roll_or_verdict()}


def _dropped_target(pick, card):
    part = pick.one_of(card.parts)
    target = pick.one_of(part.targets)
    return {"token": target.token, "dropped": not target.dropped, "part": pick.one_of([None, part.key])}


def _use_choice(pick, card):
    choice = pick.one_of(each for part in card.parts for each in part.choices)
    return {"key": choice.key, "index": pick.number(0, len(choice.options))}


def _use_modifier(pick, card):
    roll, modifier = pick.one_of((roll, each) for roll in card.rolls for each in roll.modifiers)
    return {"roll": roll.key, "modifier": modifier.key, "ignored": not modifier.ignored}


def _trigger(pick):
    token, ability = pick.one_of(
        (token, each) for token in in_order(pick.map.tokens) for each in token.abilities if each.trigger
    )
    return {"token": token.id, "ability": ability.name, "mode": pick.one_of(["offer", "always", "never"])}


def _answer(pick):
    question = pick.one_of(open_questions.open_questions(pick.referee))
    if question.roll and pick.flag(0.8):
        faces = tuple(pick.number(1, sides) for sides in question.dice)
        return {"question": question.id, **pick.one_of([{"faces": faces}, pick.roll_or_verdict()])}
    options = list(question.options)
    return {"question": question.id, "choice": pick.one_of(options[:1] if pick.flag() else options)}


def _area_effect(pick):
    return {
        "question": pick.question(AreaQuestion),
        "ability": pick.one_of(area_actions.area_abilities(pick.rules)),
        "dc": 12,
        "damage": (Damage("2d6"),) if pick.flag(0.8) else (),
        "half": pick.flag(),
        "condition": pick.condition(),
    }


def _kept_area(pick):
    area = pick.one_of([pick.area(), *in_order(pick.map.areas)])
    return {"area": replace(area, end=pick.end()), "caster": pick.id}


def _condition_switch(pick):
    held = pick.held_condition()
    return {**held, "switch": pick.one_of(condition_actions.switches_of(pick.rules, held["name"]))}


def _mount(pick):
    mount = pick.one_of([*possible_mounts(pick.referee, pick.token), pick.other])
    return {"token": pick.id, "mount": mount.id}


def _other_rules(pick):
    """Returns the map's built-in rule set, or house rules that take many of its conditions away."""
    base = pick.rules.based_on
    if pick.flag():
        return {"rules": base}
    removed = (name for name in load_ruleset(base).conditions if pick.flag(0.4))
    text = f'based_on = "{base}"\n' + "".join(f"[conditions.{name}]\nremoved = true\n" for name in removed)
    return {"rules": "house", "house_rules": text}


def _map_settings(pick):
    options = replace(pick.map.options, diagonal=pick.one_of(DIAGONALS), height_sight=pick.flag())
    return {"name": "Renamed", "options": options, **_other_rules(pick)}


def _blanked_sheet(pick):
    key = pick.one_of(_BLANKS)
    return {"token": pick.id, "sheet": replace(pick.token, **{key: _BLANKS[key]})}


def _nothing(_pick):
    return {}


def _token(pick):
    return {"token": pick.id}


def _two_tokens(pick):
    return {"tokens": (pick.id, pick.other_id)}


GENERATORS = {
    Undo: _nothing,
    Redo: _nothing,
    ReopenUse: _nothing,
    area_actions.PlaceArea: lambda pick: {"area": pick.area(), "caster": pick.id},
    area_actions.KeepArea: _kept_area,
    area_actions.AffectArea: lambda pick: {"area": pick.lasting_area().id},
    area_actions.EndArea: lambda pick: {"area": pick.lasting_area().id},
    area_actions.DescribeArea: _area_effect,
    area_actions.AnswerArea: lambda pick: pick.area_target() | pick.roll_or_verdict(),
    area_actions.SpareFromArea: lambda pick: pick.area_target() | {"spared": pick.flag()},
    area_actions.RollArea: lambda pick: {"question": pick.question(AreaQuestion)},
    area_actions.ApplyArea: lambda pick: {"question": pick.question(AreaQuestion)},
    attack_actions.TakeOption: _option,
    attack_actions.OverruleCover: lambda pick: {
        "token": pick.id,
        "target": pick.other_id,
        "cover": pick.one_of([None, "half", "total"]),
    },
    condition_actions.AddCondition: lambda pick: {"token": pick.id, "condition": pick.condition()},
    condition_actions.RemoveCondition: Picker.held_condition,
    condition_actions.ReplaceCondition: lambda pick: pick.held_condition() | {"condition": pick.condition()},
    condition_actions.SetConditionSwitch: _condition_switch,
    condition_actions.ShowCondition: lambda pick: pick.held_condition() | {"shown": pick.flag()},
    dice_actions.RollDice: lambda pick: {"dice": pick.one_of(["2d6+1", "S1d20", "2d"])},
    dice_actions.SeedDice: lambda pick: {"seed": pick.number()},
    dice_actions.SetAutomation: lambda pick: {"automation": pick.one_of(AUTOMATIONS), "on": pick.flag()},
    door_actions.SwingDoor: lambda pick: {"at": pick.door(), "unlock": pick.flag()},
    door_actions.LockDoor: lambda pick: {"at": pick.door(), "locked": pick.flag()},
    door_actions.RevealDoor: lambda pick: {"at": pick.door()},
    door_actions.RevealFeature: lambda pick: {"feature": "f1"},
    health_actions.ChangeHitPoints: lambda pick: {
        "token": pick.id,
        "text": pick.one_of(["-4", "-2d6 fire", "+5", "t3", "0", "7/12"]),
        "attacker": pick.one_of([None, pick.other_id]),
    },
    health_actions.DealDamage: lambda pick: {
        "token": pick.id,
        "amount": pick.number(),
        "type": pick.one_of(["", "fire"]),
    },
    health_actions.Heal: lambda pick: {"token": pick.id, "amount": pick.number()},
    health_actions.SetDead: lambda pick: {"token": pick.id, "dead": not pick.token.health.dead},
    health_actions.Stabilise: lambda pick: {"token": pick.token_where(lambda token: token.health.hp == 0)},
    health_actions.SetCounter: lambda pick: {
        "token": pick.id,
        "counter": pick.one_of(pick.rules.counters),
        "value": pick.number(),
    },
    health_actions.ReverseLogLine: lambda pick: {
        "line": pick.one_of(line.id for line in in_order(pick.map.log) if line.outcome)
    },
    journeys.Relocate: lambda pick: {"tokens": (pick.id,), "at": pick.square},
    journeys.Depart: lambda pick: {"tokens": (pick.dispensable(),)},
    journeys.Arrive: lambda pick: {"travellers": (hero("a", hp=8),), "at": pick.square},
    journeys.HideUnseen: lambda pick: {"fog": pick.one_of(FOG_MODES), "mask_names": pick.flag()},
    map_actions.SwitchRules: _other_rules,
    map_actions.ChangeMapSettings: _map_settings,
    map_actions.UsePreset: lambda pick: {"preset": "placement"},
    map_actions.ResizeMap: lambda pick: {"frame": (0, 0, pick.number(7, 9), 5), "continued": pick.flag()},
    map_actions.FitGrid: lambda pick: {"corners": ((0, 0), (8, 5)), "across": pick.number(8, 9), "down": 5},
    map_actions.MoveSelection: lambda pick: {
        "area": pick.selection(),
        "to": (pick.number(), 3),
        "turn": pick.one_of([None, "left"]),
        "keep_original": pick.flag(),
    },
    map_actions.DeleteSelection: lambda pick: {"area": pick.selection(), "cut": pick.flag()},
    map_actions.PasteClip: lambda pick: {
        "clip": clips.copy(floor_alone(pick.map, pick.floor), Rect(0, 0, 2, 2)),
        "at": pick.square,
    },
    move_actions.Move: lambda pick: {
        "token": pick.id,
        "to": pick.square,
        "drops": True,
        "or_place": pick.flag(0.2),
    },
    move_actions.StepOnce: lambda pick: {"token": pick.id, "direction": pick.step()},
    move_actions.PlaceFreely: lambda pick: (
        _two_tokens(pick) | {"by": (pick.number(-3, 3), pick.number(-2, 2))}
    ),
    move_actions.ForceMove: lambda pick: {
        "token": pick.id,
        "how": pick.one_of(["slide", "teleport"]),
        "to": pick.square,
    },
    move_actions.Shove: lambda pick: {
        "token": pick.id,
        "source": pick.other_id,
        "how": pick.one_of(["push", "pull"]),
        "squares": pick.number(1, 3),
    },
    move_actions.SetElevation: lambda pick: {"token": pick.id, "elevation": pick.number()},
    move_actions.SetMovementMode: lambda pick: {
        "token": pick.id,
        "mode": pick.one_of(["walk", "swim", "fly"]),
    },
    move_actions.SetBeneath: lambda pick: {"token": pick.id, "beneath": pick.flag()},
    move_actions.SetSqueezing: lambda pick: {"token": pick.id, "squeezing": pick.flag()},
    move_actions.StandUp: lambda pick: {"token": pick.token_where(lambda token: token.conditions)},
    move_actions.Mount: _mount,
    move_actions.Dismount: lambda pick: {"token": pick.token_where(lambda token: token.mount)},
    move_actions.Fall: lambda pick: {"token": pick.token_where(lambda token: token.elevation)},
    open_questions.AnswerQuestion: _answer,
    question_actions.Dismiss: lambda pick: {"question": pick.question(Question)},
    question_actions.TakeOpportunity: lambda pick: {
        "question": pick.question(OpportunityQuestion),
        "weapon": pick.number(0, 1),
        "by_hand": pick.flag(),
    },
    question_actions.RollDamage: lambda pick: {
        "question": pick.question(DamageQuestion | AreaQuestion),
        **pick.roll(),
    },
    question_actions.ApplyDamage: lambda pick: {
        "question": pick.question(DamageQuestion),
        "half": pick.flag(0.2),
        **pick.roll(),
    },
    question_actions.ChangeDamage: lambda pick: {
        "question": pick.question(DamageQuestion),
        "text": pick.one_of(["+2d6", "-3", "x"]),
    },
    question_actions.SetDamageType: lambda pick: {
        "question": pick.question(DamageQuestion),
        "type": pick.one_of(["", "fire"]),
    },
    question_actions.AskForSaves: lambda pick: (
        _two_tokens(pick) | {"ability": pick.one_of(pick.rules.abilities)}
    ),
    question_actions.AnswerSave: lambda pick: {
        "question": pick.question(SaveQuestion),
        **pick.roll_or_verdict(),
    },
    question_actions.AnswerCheck: lambda pick: pick.check_roll() | pick.roll(),
    question_actions.AddDice: lambda pick: pick.check_roll() | {"count": pick.one_of([1, -1])},
    question_actions.BuyDie: Picker.check_roll,
    question_actions.RollAgain: lambda pick: pick.check_roll(attrgetter("made")),
    question_actions.KeepDie: lambda pick: pick.check_roll(attrgetter("kept")) | {"die": pick.number(0, 2)},
    question_actions.RollRestOfCheck: lambda pick: {"question": pick.question(CheckQuestion)},
    question_actions.SetCheckDc: lambda pick: {
        "question": pick.question(CheckQuestion),
        "dc": pick.number(6, 14),
    },
    question_actions.DecideCheck: lambda pick: {
        "question": pick.question(CheckQuestion),
        "verdict": pick.one_of([None, None, True, False]),
    },
    question_actions.GiveNumber: lambda pick: {
        "question": pick.question(PromptQuestion),
        **pick.one_of([{}, {"total": pick.number()}]),
    },
    sheet_actions.PlaceToken: lambda pick: {
        "sheet": foe("", pick.square, hp=7),
        "portrait": pick.one_of([None, pick.portrait()]),
    },
    encounter_actions.PlaceGroup: lambda pick: {
        "sheets": (foe("", (0, 0), hp=7),),
        "at": pick.square,
        "hidden": pick.flag(),
    },
    encounter_actions.GiveRewards: lambda pick: {
        "foes": (pick.one_of([pick.other_id, *sorted(pick.map.removed_foes)]),),
        "shares": ({"token": pick.id, "experience": pick.number(), "items": (Belonging("Key"),)},),
    },
    ink_actions.DrawInk: lambda pick: {"spots": (pick.square, (0.5, 1.25))},
    ink_actions.EraseInk: lambda pick: {"strokes": (pick.one_of(sorted(pick.map.ink)),)},
    sheet_actions.EditSheet: _blanked_sheet,
    sheet_actions.SetPortrait: lambda pick: {"token": pick.id, "portrait": pick.portrait()},
    sight_actions.SetFogMode: lambda pick: {"mode": pick.one_of(FOG_MODES)},
    sight_actions.ChangeFog: lambda pick: {
        "lift": pick.flag(),
        **pick.one_of([{}, {"room": pick.square}, {"squares": (pick.square,)}]),
    },
    sight_actions.SetMapLight: lambda pick: {"light": pick.one_of(["bright", "dark"])},
    sight_actions.SetEnemyHpShown: lambda pick: {"shown": "rough"},
    sight_actions.SetNamesMasked: lambda pick: {"masked": pick.flag()},
    sight_actions.SetIdentified: lambda pick: {"tokens": (pick.id,), "identified": pick.flag()},
    sight_actions.SetCarriedLight: lambda pick: {"tokens": (pick.id,), "light": pick.one_of([None, Glow()])},
    sight_actions.PlaceLight: lambda pick: {"light": Light("", pick.square, 1, 2)},
    sight_actions.MoveLight: lambda pick: {"light": pick.light(), "to": pick.square},
    sight_actions.ChangeLight: lambda pick: {
        "light": pick.light(),
        "bright": pick.number(),
        "dim": pick.number(),
        "colour": "#ff8800",
    },
    sight_actions.SwitchLight: lambda pick: {"light": pick.light(), "on": pick.flag()},
    sight_actions.RemoveLight: lambda pick: {"light": pick.light()},
    table_actions.ResetForPlay: lambda pick: {"heal": pick.flag(), "close_doors": pick.flag()},
    table_actions.SetMiniature: lambda pick: {"tokens": (pick.id,), "miniature": pick.flag()},
    table_actions.KeepSecret: lambda pick: {
        "hidden_tokens": (pick.id,),
        "floors": {"ground": {"secret_doors": ("w",), "fogged_squares": (pick.square,)}},
    },
    token_actions.Add: lambda pick: {
        "entry": pick.one_of(english_names(pick.rules.based_on)),
        "at": pick.square,
        "id": pick.one_of([None, "c", "e"]),
    },
    token_actions.ImportCharacters: lambda pick: {
        "sheets": (hero("", hp=6), foe("")),
        "updates": (hero(pick.id, hp=9),),
        "at": pick.square,
    },
    token_actions.Remove: lambda pick: {"token": pick.dispensable()},
    token_actions.Duplicate: _token,
    token_actions.Hide: _token,
    token_actions.Reveal: _two_tokens,
    token_actions.RevealGroup: lambda pick: {"group": "g"},
    token_actions.SetSide: lambda pick: {"token": pick.id, "side": pick.one_of(_SIDES)},
    turn_actions.StartFight: lambda pick: {"order": (pick.id, pick.other_id)},
    turn_actions.PrepareFight: lambda pick: {"ask_party": pick.flag()},
    turn_actions.JoinFight: _two_tokens,
    turn_actions.LeaveFight: _token,
    turn_actions.RollInitiative: lambda pick: {"slot": pick.slot(), **pick.roll()},
    turn_actions.RollMissingInitiatives: _nothing,
    turn_actions.MoveSlot: lambda pick: {"slot": pick.slot(), "before": pick.one_of([None, pick.slot()])},
    turn_actions.SetSurprised: lambda pick: {"token": pick.id, "surprised": pick.flag()},
    turn_actions.SurpriseSide: lambda pick: {"side": pick.one_of(_SIDES)},
    turn_actions.EndTurn: _nothing,
    turn_actions.DelayTurn: _nothing,
    turn_actions.StepIn: lambda pick: {"slot": pick.slot()},
    turn_actions.ToggleSpent: lambda pick: {
        "token": pick.id,
        "action": pick.one_of([*pick.rules.actions, *pick.rules.manoeuvres]),
    },
    turn_actions.EndFight: _nothing,
    turn_actions.Rest: lambda pick: {"length": pick.one_of(["short", "long"])},
    use_actions.UseAbility: _ability,
    use_actions.AnswerUse: _on_card(_use_roll),
    use_actions.RollUse: _on_card(),
    use_actions.ApplyUse: _on_card(),
    use_actions.DropTarget: _on_card(_dropped_target),
    use_actions.Retarget: _on_card(
        lambda pick, card: {"part": pick.one_of(card.parts).key, "token": pick.id}
    ),
    use_actions.PickChoice: _on_card(_use_choice),
    use_actions.IgnoreModifier: _on_card(_use_modifier),
    use_actions.AdjustDamage: _on_card(
        lambda pick, card: pick.one_of([{"text": "+2d6"}, {"text": "-3", "token": pick.id}, {"half": True}])
    ),
    use_actions.React: _on_card(lambda pick, card: {"offer": pick.one_of(card.offers).key}),
    use_actions.DeclineReactions: _on_card(lambda pick, card: {"token": pick.one_of(card.offers).token}),
    use_actions.SetTrigger: _trigger,
}
"""Each generator takes a `Picker`, and returns the fields of an action of its type."""

LEAD_UPS = {
    Redo: [Undo],
    area_actions.AnswerArea: [area_actions.PlaceArea, area_actions.DescribeArea],
    health_actions.Stabilise: [health_actions.ChangeHitPoints],
    move_actions.Dismount: [move_actions.Mount],
    move_actions.StandUp: [condition_actions.AddCondition],
    ReopenUse: [use_actions.UseAbility, use_actions.ApplyUse],
    use_actions.PickChoice: [use_actions.UseAbility],
    use_actions.Retarget: [use_actions.UseAbility],
    question_actions.GiveNumber: [attack_actions.TakeOption],
    question_actions.KeepDie: [
        use_actions.UseAbility,
        question_actions.BuyDie,
        question_actions.AnswerCheck,
    ],
    question_actions.TakeOpportunity: [turn_actions.EndTurn, move_actions.Move],
    turn_actions.StepIn: [turn_actions.DelayTurn],
}
"""These types are accepted only at a rare moment, which the types listed with each can bring about."""

_WEIGHTS = {
    attack_actions.TakeOption: 25,
    open_questions.AnswerQuestion: 25,
    use_actions.UseAbility: 25,
    question_actions.AnswerCheck: 15,
    question_actions.BuyDie: 15,
    condition_actions.AddCondition: 12,
    health_actions.ChangeHitPoints: 10,
    move_actions.Move: 10,
    turn_actions.EndTurn: 10,
    health_actions.ReverseLogLine: 6,
    turn_actions.JoinFight: 6,
    area_actions.PlaceArea: 3,
}
_SETTING_UP = (journeys, map_actions, sheet_actions, sight_actions, table_actions)


def _weight(action_type):
    """Returns how often a type is drawn, so that a fight gets somewhere before its map is changed."""
    if action_type in _WEIGHTS:
        return _WEIGHTS[action_type]
    if issubclass(action_type, question_actions.QuestionAction):
        return 5
    return 0.4 if action_type.__module__ in [module.__name__ for module in _SETTING_UP] else 1


def action_of_type(action_type, referee, rng):
    """Returns a random action of this type, or None if the map has nothing that it could be about."""
    try:
        pick = Picker(referee, rng)
        on_floor = {"floor": pick.floor} if "floor" in action_type.model_fields and pick.map.floors else {}
        return action_type(**on_floor | GENERATORS[action_type](pick))
    except NothingToPickError:
        return None


def random_action(action_types, referee, rng):
    """Returns a random action of one of these types."""
    weights = [_weight(action_type) for action_type in action_types]
    for action_type in rng.choices(action_types, weights, k=100):
        if action := action_of_type(action_type, referee, rng):
            return action
    raise AssertionError("No action fits the map.")
