from genopheno.study.command import main

main()
