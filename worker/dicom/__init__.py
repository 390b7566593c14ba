"""The DICOM receiver, through which a PACS or a camera sends studies."""
