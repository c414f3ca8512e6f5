#!/usr/bin/env python
from closer_cms.cli import main

if __name__ == "__main__":
    main()
