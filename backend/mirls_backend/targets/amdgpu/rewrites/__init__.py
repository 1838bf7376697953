"""AMDGPU's code actions."""
