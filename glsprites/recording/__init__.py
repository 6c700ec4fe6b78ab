"""What is to be drawn, as plain data. Nothing here touches GL."""
