"""The wire models that the services and the client share."""
