"""What a Cuddler questionnaire means, and when it is sound. Plain Python: nothing here imports Django."""
