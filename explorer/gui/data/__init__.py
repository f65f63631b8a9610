"""The Data workspace: what is in my table?"""
