starts: 3
terminals: ["x", "1"]
