"""The seven dermoscopic patterns and the clinical rule for basal cell carcinoma."""
