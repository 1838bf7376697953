"""SystemZ's code actions, and what they must prove about memory and the condition code."""
