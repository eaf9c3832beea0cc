"""The GM's controls over what the players know: fog, light, names and hit points."""

from masume.gui.actions import Addition
from masume.gui.sight.fog_tool import FogTool
from masume.gui.workspace import Workspace


def sight_addition(workspace: Workspace) -> Addition:
    return Addition(play_tools=[FogTool(workspace)])
