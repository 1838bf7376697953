"""What tables cannot tell about AVR."""
