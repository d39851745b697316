families: 30
