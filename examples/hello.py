import platform

print("Hello from Python", platform.python_version())
print("6 * 7 =", 6 * 7)
