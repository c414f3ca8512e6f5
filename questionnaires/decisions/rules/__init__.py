"""Decision sets as plain JSON: their checks, the engine and DMN. Nothing here imports Django."""
