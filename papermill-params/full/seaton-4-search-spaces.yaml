starts: 20
terminals: ["x", "1", "2", "3"]
