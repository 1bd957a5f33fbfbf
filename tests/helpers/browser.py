"""Headless Chromium, which downloads nothing and calls nobody."""

import os
import shutil
import tempfile
from contextlib import contextmanager

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
SCREEN = {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False}


@contextmanager
def chromium():
    from selenium import webdriver

    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    assert program and driver, "This test needs chromium and chromedriver on the PATH."
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = program
        for flag in (*FLAGS.split(), f"--user-data-dir={profile}"):
            options.add_argument(flag)
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # its sandbox refuses root
            options.add_argument("--no-sandbox")
        with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", SCREEN)
            yield browser
