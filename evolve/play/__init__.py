"""Playing games between compiled players: openings, matches, leagues and clusters."""
