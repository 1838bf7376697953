"""What AMDGPU's own verifier demands."""
