"""What tables cannot tell about BPF."""
