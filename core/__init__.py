"""Everything that needs no window: the model, the rules, editing and file formats."""
