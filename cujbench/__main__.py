from cujbench.cli.main import main

main()
