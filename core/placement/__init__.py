"""The rules that hold under every rule set: distance, sight, cover and movement."""
