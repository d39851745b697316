graphs: 40
