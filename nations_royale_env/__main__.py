from nations_royale_env.cli.main import main

main()
