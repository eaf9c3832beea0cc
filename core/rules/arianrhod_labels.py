"""This module has the labels that an Arianrhod sheet gives its abilities and its special checks."""

ABILITIES = {
    "筋力": "strength",
    "器用": "dexterity",
    "敏捷": "agility",
    "知力": "intelligence",
    "感知": "perception",
    "精神": "spirit",
    "幸運": "luck",
}
SPECIAL_CHECKS = {
    "トラップ探知": ("find-trap", "感知"),
    "トラップ解除": ("disarm-trap", "器用"),
    "危険感知": ("sense-danger", "感知"),
    "エネミー識別": ("identify", "知力"),
    "アイテム鑑定": ("appraise", "知力"),
}
"""Each has its key, and the label of the ability that it rests on."""
