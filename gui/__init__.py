"""The front ends: the command line, the windows and the renderer. Importing this loads no Qt."""
