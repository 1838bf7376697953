"""What tables cannot tell about MSP430."""
