from hopfield_sim.cli import main

main()
