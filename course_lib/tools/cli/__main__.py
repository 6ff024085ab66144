from course_lib.tools.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
