"""From map to map: who goes, where they land, and making a map ready for play."""
