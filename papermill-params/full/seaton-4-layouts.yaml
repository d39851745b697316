graphs: 500
