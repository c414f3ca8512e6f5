"""Cuddler questionnaires and decision sets."""
