"""What tables cannot tell about AMDGPU."""
