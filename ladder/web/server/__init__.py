"""What every request passes through: access, limits, cookies and connections."""
