"""What the generated package stands on."""
