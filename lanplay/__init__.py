"""Party games for laptops on one Wi-Fi. The public interface is the command line."""

__version__ = "0.1.0"
