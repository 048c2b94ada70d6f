"""These tests are run by .ci/packages, with the wheel installed and the packages in $PACKAGES."""

pytest_plugins = ["pytester"]
