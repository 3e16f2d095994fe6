"""Challenge ladders: positions, challenges, and whom one may challenge."""
