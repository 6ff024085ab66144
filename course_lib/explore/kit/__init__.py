"""What every panel shares: `Panel`, its controls, the stage that shows it, and `Chart`."""
