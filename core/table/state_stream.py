"""This module turns a seat's successive states into the messages of one connection."""

from collections.abc import Mapping

from masume.core.table.protocol import PatchMessage, SnapshotMessage, StateValue


class StateStream:
    """A stream follows one connection. Its revisions count only what that connection was sent."""

    def __init__(self) -> None:
        self._sent: Mapping[str, StateValue] | None = None
        self._revision = 0

    def message_for(self, state: Mapping[str, StateValue]) -> SnapshotMessage | PatchMessage | None:
        """Returns a snapshot at first, then a patch, or None where nothing has changed.

        Keys are sorted, since the order in which a state was built follows the map's own ids.
        """
        sent, ordered = self._sent, {key: state[key] for key in sorted(state)}
        self._sent = ordered
        if sent is None:
            return SnapshotMessage(rev=self._revision, state=ordered)
        put = {key: value for key, value in ordered.items() if sent.get(key) != value}
        drop = tuple(key for key in sent if key not in ordered)
        if not (put or drop):
            return None
        self._revision += 1
        return PatchMessage(rev=self._revision, put=put, drop=drop)
