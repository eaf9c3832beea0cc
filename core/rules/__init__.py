"""Rule sets, conditions and the rulings that follow from them."""
