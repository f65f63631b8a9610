"""The Descent workspace: how is θ found?"""
