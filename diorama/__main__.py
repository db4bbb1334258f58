from diorama.cli import main

raise SystemExit(main())
