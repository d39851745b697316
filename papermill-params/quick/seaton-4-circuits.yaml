families: 3
