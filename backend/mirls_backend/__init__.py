"""What MIR means: targets, analyses, rules and actions. Internal to mirls; it may change in any release."""
