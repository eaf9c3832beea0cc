"""House rules: TOML that changes one of Masume's own rule sets. `docs/house-rules.md` describes it."""
