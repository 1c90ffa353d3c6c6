"""What the generated package needs at run time. Each extension carries its own copy."""
