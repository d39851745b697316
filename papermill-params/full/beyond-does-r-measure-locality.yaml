samples: 20
lengths: [10, 20, 40, 100, 400]
depths: [4, 5, 6, 7, 8, 9]
depth: 7
batches: 100
